"""The methods of `vasari.Workspace`, and its method groups, such as `workspace.study`."""
