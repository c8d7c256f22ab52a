package assetdb

import (
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// table is one of a database's tables. Each also has the column "id integer PRIMARY KEY".
type table struct {
	name    string
	columns []string // those that loading reads
	schema  string
}

var (
	assetTable      = table{"asset", []string{"value"}, "value blob"}
	dependencyTable = table{"asset_dependencies", []string{"dependencies"}, "dependencies blob"}
	metadataTable   = table{"asset_metadata", []string{"path", "type"}, "path text, type text, file_modification_ts integer, insert_ts integer"}
	extrasTable     = table{"asset_extras", []string{"extras"}, "extras text"}
)

// create makes the table, and returns the statement that adds a row to it.
func (t table) create(tx *sql.Tx) (*sql.Stmt, error) {
	if _, err := tx.Exec(fmt.Sprintf("CREATE TABLE %s(id integer PRIMARY KEY, %s)", t.name, t.schema)); err != nil {
		return nil, err
	}
	return tx.Prepare(fmt.Sprintf("INSERT INTO %s VALUES (?, ?%s)", t.name, strings.Repeat(", ?", strings.Count(t.schema, ","))))
}

// storedColumns lists db's columns as " table.column ", with "*" after a
// primary key. A view or a computed column would run a stranger's SQL, so those are left out.
func storedColumns(db *sql.DB) (list string, err error) {
	err = db.QueryRow(`SELECT ifnull(group_concat(' ' || s.name || '.' || c.name || iif(c.pk = 1, '* ', ' ')), '')
		FROM sqlite_schema s, pragma_table_xinfo(s.name) c
		WHERE s.name IN (?, ?, ?, ?) AND s.type = 'table' AND s.rootpage > 0 AND NOT c.hidden`,
		assetTable.name, dependencyTable.name, metadataTable.name, extrasTable.name).Scan(&list)
	return list, err
}

// in reports whether a result of [storedColumns] has all that loading reads from t.
func (t table) in(list string) bool {
	lacks := func(column string) bool { return !strings.Contains(list, " "+t.name+"."+column+" ") }
	return !lacks("id*") && !slices.ContainsFunc(t.columns, lacks)
}

// joinTables returns the tables of db as one, in which those that it lacks give nulls.
func joinTables(db *sql.DB) (from string, has map[string]bool, err error) {
	columns, err := storedColumns(db)
	if err != nil {
		return "", nil, err
	}
	has = map[string]bool{}
	for _, t := range []table{assetTable, dependencyTable, metadataTable, extrasTable} {
		switch has[t.name] = t.in(columns); {
		case from == "" && !has[t.name]:
			return "", nil, errors.New("not an asset database: it has no table asset(id, value)")
		case from == "":
			from = t.name
		case has[t.name]:
			from += fmt.Sprintf(" LEFT JOIN %[1]s ON %[1]s.id = asset.id", t.name)
		default:
			from += fmt.Sprintf(" CROSS JOIN (SELECT NULL AS %s) AS %s", strings.Join(t.columns, ", NULL AS "), t.name)
		}
	}
	return from, has, nil
}

// selectRows returns the query that [row.scan] reads, for each asset or for the
// one whose ID is ?2. It gives the blobs for which wanted holds, up to ?1 bytes.
func selectRows(from, wanted string, one bool) string {
	// octet_length, unlike most functions, does not read the blob.
	query := `SELECT asset.id, ifnull(octet_length(asset.value), 0), ifnull(asset_metadata.path, ''), ifnull(asset_metadata.type, ''),
		asset_dependencies.dependencies, asset_extras.extras,
		CASE WHEN octet_length(asset.value) <= ?1 AND (` + wanted + `) THEN asset.value END FROM ` + from
	if one {
		query += " WHERE asset.id = ?2"
	}
	return query
}

// describingNeedsBlob holds for a MATERIAL, whose blob lists its textures, and where the kind has to be told from the blob.
var describingNeedsBlob = fmt.Sprintf("ifnull(asset_metadata.type, '') NOT IN ('%s', '%s', '%s', '%s', '%s', '%s')",
	kindTexture, kindMesh, kindModule, kindShader, kindPacked, kindFile)
