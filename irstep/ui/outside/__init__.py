"""Actions that reach outside the app: files, the clipboard, the editor and the compiler."""
