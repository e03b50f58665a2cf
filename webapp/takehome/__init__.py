"""The take-home page: this same app in one HTML file, run by Pyodide."""
