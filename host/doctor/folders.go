package doctor

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"rockpool/host/grant/files"
	"rockpool/host/internal/config"
	"rockpool/host/module/catalog"
	"rockpool/host/module/manifest"
	"rockpool/wit"
)

// place is a file or folder, and what must be possible there.
type place struct {
	path           string
	isFile, writes bool
}

// examine finds the nearest path that exists, and what is wrong there if anything. It writes nothing.
func (p place) examine() (nearest string, problem error) {
	nearest = p.path
	for _, err := os.Lstat(nearest); err != nil && nearest != "/"; _, err = os.Lstat(nearest) {
		nearest = filepath.Dir(nearest)
	}
	info, err := os.Stat(nearest)
	wantFile := p.isFile && nearest == p.path
	switch {
	case err != nil:
		return nearest, fmt.Errorf("%s is a link to something that is out of reach", nearest)
	case wantFile && !info.Mode().IsRegular():
		return nearest, fmt.Errorf("%s is not a regular file", nearest)
	case !wantFile && !info.IsDir():
		return nearest, fmt.Errorf("%s is not a folder", nearest)
	}
	mode, action := uint32(unix.R_OK), "read"
	if p.writes {
		mode, action = mode|unix.W_OK, "read and write"
	}
	if !wantFile {
		mode |= unix.X_OK
	}
	if err := unix.Access(nearest, mode); err != nil {
		return nearest, fmt.Errorf("this user cannot %s %s (%w)", action, nearest, err)
	}
	return nearest, nil
}

// checkState reports whether modules can be compiled and run from the state folder.
func (d doctor) checkState(cfg *config.Config) bool {
	if _, problem := (place{path: cfg.StateDir, writes: true}).examine(); problem != nil {
		d.fault("state", problem.Error(), "mend that, or set stateDir to a folder that this user owns")
		return false
	}
	if info, err := os.Stat(cfg.StateDir); err == nil && info.Mode().Perm()&0o002 != 0 {
		d.fault("state", "any user can write to "+cfg.StateDir+", whose content decides what Rockpool runs", "chmod 700 "+shellQuote(cfg.StateDir))
		return false
	}
	if _, problem := (place{cfg.AuditLog(), true, true}).examine(); problem != nil {
		d.fault("state", "calls go unrecorded: "+problem.Error(), "give it back to this user, or move it away")
	} else {
		d.ok("state", cfg.StateDir)
	}
	return true
}

// checkFolders makes one finding for each setting that folder or file grants take their path from.
func (d doctor) checkFolders(ctx context.Context, c *catalog.Catalog, m *catalog.Module) {
	places := map[string]place{}
	for _, grant := range m.Manifest.Grants {
		if (grant.Kind == manifest.Folder || grant.Kind == manifest.File) && manifest.Holds(grant.When, m.Settings) {
			writes := slices.ContainsFunc(grant.Verbs, func(verb manifest.Verb) bool { return verb != manifest.Read && verb != manifest.List })
			setting := m.Name() + "." + grant.Path.Setting
			places[setting] = place{grant.Path.Get(m.Settings), grant.Kind == manifest.File, writes || places[setting].writes}
		}
	}
	for _, setting := range slices.Sorted(maps.Keys(places)) {
		p := places[setting]
		if p.path == "" {
			d.advise(setting, "not set, so the module has no files there", "set "+setting)
			continue
		}
		nearest, problem := p.examine()
		if problem == nil && p.isFile && p.writes && nearest == p.path {
			_, problem = place{path: filepath.Dir(p.path), writes: true}.examine() // a replace goes through a new file
		}
		if problem == nil && isOwn(ctx, c, nearest, p.isFile && nearest == p.path) {
			problem = fmt.Errorf("%s is among Rockpool's own files, which no module may reach", p.path)
		}
		switch {
		case problem != nil:
			d.fault(setting, problem.Error(), "mend that, or point "+setting+" somewhere else")
		case nearest == p.path:
			d.ok(setting, p.path)
		case p.writes:
			d.advise(setting, p.path+" does not exist yet; the first write creates it", "if your data is somewhere else, set "+setting)
		default:
			d.advise(setting, p.path+" does not exist", "create it, or set "+setting)
		}
	}
}

// isOwn asks the code that enforces grants, so that the two cannot disagree.
func isOwn(ctx context.Context, c *catalog.Catalog, path string, isFile bool) bool {
	probe := manifest.Grant{Kind: manifest.Folder, Verbs: []manifest.Verb{manifest.Read}}
	if isFile {
		probe.Kind = manifest.File
	}
	_, err := new(files.Session).Stat(ctx, files.New(probe, nil, path, c.OwnFiles()), wit.Target{})
	return wit.Denied.Is(err)
}
