package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// peer is another server, with its configuration. {address} in that is where it must listen, {dir} a folder of its own.
type peer struct {
	path, configName, config string
	args                     []string // the configuration's path follows them
	oneCore                  bool
}

func (r *rig) startPeer(ctx context.Context, p peer) (*process, error) {
	if r.Alone {
		return nil, fmt.Errorf("%w by --alone", errMissing)
	}
	address, err := freeAddress(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := r.folder(p.path)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(dir, p.configName)
	if err := os.WriteFile(file, []byte(strings.NewReplacer("{address}", address, "{dir}", dir).Replace(p.config)), 0o600); err != nil {
		return nil, err
	}
	return r.start(ctx, program{path: p.path, args: append(p.args, file), address: address, oneCore: p.oneCore})
}

// nginx takes the directives of the main context, such as worker_processes, and those of http.
func nginx(main, http string) peer {
	return peer{path: "nginx", configName: "nginx.conf", args: []string{"-e", "stderr", "-c"}, config: main + `
daemon off;
pid {dir}/pid;
worker_rlimit_nofile 20000;
events { worker_connections 16384; }
http {
	access_log off;
	keepalive_requests 100000000;
	client_body_temp_path {dir}/body;
	proxy_temp_path {dir}/proxy;
	fastcgi_temp_path {dir}/fastcgi;
	uwsgi_temp_path {dir}/uwsgi;
	scgi_temp_path {dir}/scgi;
` + http + "\n}\n"}
}
