package postgres

import (
	"maps"
	"slices"
)

var defaultSettings = map[string]string{
	"fsync":              "on",
	"synchronous_commit": "on",
	"timezone":           "UTC",
	"log_timezone":       "UTC",

	// Many small commits and short queries, on an SSD.
	"max_connections":                 "200",
	"shared_buffers":                  "256MB",
	"work_mem":                        "8MB",
	"max_wal_size":                    "2GB",
	"checkpoint_timeout":              "15min",
	"random_page_cost":                "1.1",
	"jit":                             "off",
	"max_parallel_workers_per_gather": "0",

	// Statements, their parameters and even error messages can quote private data.
	// The level "log" ranks above "error" here; the client still gets each error.
	"log_min_messages":                  "log",
	"log_min_error_statement":           "panic",
	"log_error_verbosity":               "terse",
	"log_parameter_max_length":          "0",
	"log_parameter_max_length_on_error": "0",
	"log_checkpoints":                   "off",
	"log_line_prefix":                   "",
}

// postmasterArgs layers the caller's settings over the defaults. The settings
// that privacy and recovery depend on come last, where they win.
func (c *cluster) postmasterArgs() []string {
	args := []string{"-D", childPath(c.folder.data())}
	for _, settings := range []map[string]string{defaultSettings, c.settings, {
		"cluster_name":            c.name,
		"listen_addresses":        "",
		"port":                    socketPort,
		"unix_socket_directories": childPath(c.socket.path),
		"unix_socket_permissions": "0700",
	}} {
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			args = append(args, "-c", name+"="+settings[name])
		}
	}
	return args
}
