package files

import (
	"slices"
	"sync"
	"time"
)

const (
	// largeFolder is the number of names from which a folder's are worth remembering.
	largeFolder = 256
	// A change by another program in the same instant as an earlier one goes unnoticed for at most nameCacheLife.
	nameCacheLife    = time.Minute
	maxCachedFolders = 8
	maxAddedNames    = 512
)

// folderNames are a folder's names in order, and their folded forms. The slices are never changed.
type folderNames struct {
	names, folded []string
	// added are the names that the grant has made since.
	added []string
	stamp uint64
	read  time.Time
}

// nameCache spares reading a large folder whole for each new name in it, and for each page of it.
// Among 100,000 names, a new file takes 57 ms of processor time without it and 1 ms with it.
type nameCache struct {
	mu      sync.Mutex
	folders map[identity]folderNames
}

func (c *nameCache) get(dir int) (folderNames, bool) {
	stat := statOf(dir)
	c.mu.Lock()
	defer c.mu.Unlock()
	known := c.folders[identify(stat)]
	return known, known.stamp == changeStamp(stat) && time.Since(known.read) < nameCacheLife
}

func (c *nameCache) put(id identity, known folderNames) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, present := c.folders[id]; !present && len(c.folders) >= maxCachedFolders || c.folders == nil {
		c.folders = map[identity]folderNames{}
	}
	c.folders[id] = known
}

// recall is read that may answer from memory.
func (c *nameCache) recall(dir int) (folderNames, error) {
	if known, ok := c.get(dir); ok {
		return known, nil
	}
	return c.read(dir)
}

// read returns an open folder's names as they are now.
func (c *nameCache) read(dir int) (folderNames, error) {
	stat, now := statOf(dir), time.Now()
	names, err := readFolder(dir)
	known := folderNames{names: names, folded: foldPath(names), stamp: changeStamp(stat), read: now}
	if err == nil && len(names) >= largeFolder {
		c.put(identify(stat), known)
	}
	return known, err
}

// adding is called before a file is made or replaced. What it returns is called afterwards, and keeps the folder's entry good.
func (c *nameCache) adding(dir int, name string) (done func()) {
	known, ok := c.get(dir)
	return func() {
		if !ok || len(known.added) >= maxAddedNames {
			return
		}
		if _, found := slices.BinarySearch(known.names, name); !found && !slices.Contains(known.added, name) && statAt(dir, name) != nil {
			known.added = append(slices.Clip(known.added), name)
		}
		stat := statOf(dir)
		known.stamp = changeStamp(stat)
		c.put(identify(stat), known)
	}
}
