"""The SQLite database and the files beside it. All our SQL is in this package."""
