"""Long-term memory: who the user is and how they work, recalled only when it fits."""
