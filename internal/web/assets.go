package web

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"time"
)

// assets are the static files. One hash of them all is in every URL, so they can refer to each other by name.
type assets struct {
	version string
	content map[string][]byte
}

// loadAssets reads assets/, and joins styles/ in the order of their names into site.css.
func loadAssets() (*assets, error) {
	names, err := fs.Glob(files, "*/*.*")
	if err != nil {
		return nil, err
	}
	a, hash := &assets{content: map[string][]byte{}}, sha256.New()
	for _, name := range names {
		folder, served := path.Split(name)
		switch folder {
		case "templates/":
			continue
		case "styles/":
			served = "site.css"
		}
		content, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		a.content[served] = append(a.content[served], content...)
		hash.Write(content)
	}
	a.version = hex.EncodeToString(hash.Sum(nil)[:6])
	return a, nil
}

func (a *assets) url(name string) (string, error) {
	if a.content[name] == nil {
		return "", fmt.Errorf("no asset is named %q", name)
	}
	return "/assets/" + a.version + "/" + name, nil
}

func (a *assets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	if a.content[name] == nil {
		http.NotFound(w, r)
		return
	}
	// During an upgrade, a page from one replica can ask another for its version. That answer must not be kept.
	w.Header().Set("Cache-Control", "no-store")
	if r.PathValue("version") == a.version {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(a.content[name]))
}
