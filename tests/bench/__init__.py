"""The project's benchmark: `python -m bench`, from the tests folder. docs/performance.md has the method."""
