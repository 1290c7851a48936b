"""The rules for engineers that the app starts itself."""
