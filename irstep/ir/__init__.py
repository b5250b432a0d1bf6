"""The structure of IR text in any dialect: ops, regions, symbols, values and aliases."""
