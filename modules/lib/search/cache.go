package search

import (
	"rockpool/modules/sdk"
	"rockpool/wit"
)

// Cache is the [Storage] in a module's cache grant, by the grant's name.
type Cache sdk.Folder

// List names the files in the cache.
func (c Cache) List() ([]string, error) {
	listing, err := sdk.Folder(c).List("", wit.ListRequest{})
	names := make([]string, len(listing.Entries))
	for i, entry := range listing.Entries {
		names[i] = entry.Path
	}
	return names, err
}

func (c Cache) Read(name string) ([]byte, error) { return sdk.Folder(c).ReadFile(name) }

func (c Cache) Write(name string, data []byte) error {
	_, err := sdk.Folder(c).Write(name, wit.Replace, data, sdk.WriteOptions{})
	return err
}

// Remove deletes a file. A missing one is no error.
func (c Cache) Remove(name string) error { return sdk.Folder(c).Remove(name) }
