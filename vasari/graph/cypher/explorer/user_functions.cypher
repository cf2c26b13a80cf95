// Out: the name of each function that a plugin has added to the server.
SHOW USER DEFINED FUNCTIONS YIELD name
