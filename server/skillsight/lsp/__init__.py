"""The language server: it converts, asks the model or an operation, and converts back."""
