package worker

import (
	"context"
	"errors"
	"os"

	"github.com/tetratelabs/wazero"
)

// probeModule exports "run", which returns 7.
const probeModule = "\x00asm\x01\x00\x00\x00" +
	"\x01\x05\x01\x60\x00\x01\x7f" + // the type
	"\x03\x02\x01\x00" + // the function
	"\x07\x07\x01\x03run\x00\x00" + // its export
	"\x0a\x06\x01\x04\x00\x41\x07\x0b" // its code

// probe raises the walls and does all that a compiler and a worker do, with a module of its own.
// It fails if that does not work, or if the walls do not keep it in.
func probe(ctx context.Context, options Options) error {
	walls, dir := options.Walls, options.CompiledDir
	if err := walls.Confine(dir, true); err != nil {
		return err
	}
	if (walls.Landlock || walls.Seatbelt) && canOpen("/") {
		return errors.New("it can still open other folders")
	}
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return err
	}
	// Behind a wall that forbids native code, the default would pass by interpreting, many times slower.
	engine := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigCompiler().WithCompilationCache(cache))
	compiled, err := engine.CompileModule(ctx, []byte(probeModule))
	if err != nil {
		return err
	}
	if err := walls.Seal(overhead); err != nil {
		return err
	}
	if walls.Seccomp && canOpen(dir) {
		return errors.New("it can still open files")
	}
	module, err := engine.InstantiateModule(ctx, compiled, wazero.NewModuleConfig())
	if err == nil {
		_, err = module.ExportedFunction("run").Call(ctx)
	}
	return err
}

func canOpen(path string) bool {
	file, err := os.Open(path)
	if err == nil {
		file.Close()
	}
	return err == nil
}
