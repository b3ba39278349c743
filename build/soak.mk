# The long runs of the safety suite. `make soak KILLS=100 FUZZ_TIME=5s` is a shorter one.
KILLS     ?= 1000
CALLS     ?= 100000
FUZZ_TIME ?= 1m

# The race detector needs cgo and a worker must not have it, so the host runs
# inside the test and starts dist/rockpool as its workers.
RACE := CGO_ENABLED=1 go test -race -count=1 -timeout 4h

.PHONY: race soak-kills soak-load fuzz

test: race

race: build
	@if command -v "$$(go env CC)" >/dev/null || [ -n "$$CI" ]; then \
		$(RACE) ./build/test/security -run '^TestLoad$$'; \
	else echo 'Skipped the race detector; it needs a C compiler on PATH.'; fi

soak: soak-kills soak-load fuzz

soak-kills: build
	go test -count=1 -timeout 4h -v ./build/test/security -run '^TestCrashes$$' -kills $(KILLS) -seed $$$$

soak-load: build
	$(RACE) -v ./build/test/security -run '^TestLoad$$' -calls $(CALLS)

# Go fuzzes one function at a time, and by default would spend most of that minute shrinking
# inputs. A failing one is saved in the package's testdata/fuzz.
fuzz: build
	@set -e; for file in $$(find . \( -name node_modules -o -name .tools -o -name dist \) -prune -o -name '*_test.go' -print); do \
		for name in $$(grep -so '^func Fuzz[A-Za-z0-9_]*' $$file | cut -c6-); do \
			echo "$$name in $$file"; \
			go test $${file%/*} -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 20x; \
		done; \
	done
