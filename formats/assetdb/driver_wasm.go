package assetdb

import (
	"database/sql"
	"errors"
)

var errNoDriver = errors.New(`SQLite is not available in WebAssembly; convert the database with "satchel pack FILE.db -o FILE.bpkg"`)

func create(string) (*sql.DB, error) { return nil, errNoDriver }

func connect(*source) (*sql.DB, func(), error) { return nil, nil, errNoDriver }
