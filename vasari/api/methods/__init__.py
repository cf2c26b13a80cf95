"""The methods of `vasari.Workspace`, as one base class for each task.

Each method imports its command module when it is called, so that opening a workspace loads only
the libraries that the call needs.
"""
