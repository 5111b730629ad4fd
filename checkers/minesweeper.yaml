mode: exact
