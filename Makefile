# The everyday commands. Each installs the Debian packages that it lacks; CMake does the building.

SHELL := bash
PYTHON := /usr/bin/python3
PREFIX ?= /usr/local
export PREFIX

.PHONY: all demo test test-aarch64 bench lint install package clean
.NOTPARALLEL:

all: configured
	cmake --build --preset default

demo: all
	build/bin/weft-fractal --size 1600x1000 --centre=-0.743643887,0.131825904 --zoom 4e4 \
	  --iterations 5000 --palette ember --supersample 2 -o build/fractal.png
	@echo "The picture is build/fractal.png"

test: STEPS := package test
test: all
	ctest --preset default --no-tests=ignore
	$(PYTHON) -m pytest
	$(PYTHON) -m pytest --checked -m 'not gpu' tests/spirv/test_spirv_from_clang.py \
	  tests/builtins/test_{atomic_functions,collectives,memory_functions,program_variables}.py

# The library is cross-compiled and run under qemu-user.
test-aarch64: STEPS := test aarch64
test-aarch64: all
	cmake --preset aarch64 >/dev/null
	cmake --build --preset aarch64
	$(PYTHON) -m pytest --aarch64 -m 'not gpu' tests/random/test_random_kernels_on_neon.py \
	  tests/builtins tests/math

# make bench PEERS="$(bench/peers)" BENCH="--rounds 3 --only matmul"
bench: all
	cmake --build --preset default --target weft-bench
	bench/compare weft=build/lib/libweft.so $(PEERS) --save build/bench.tsv $(BENCH)

lint: STEPS := package test lint
lint: all
	tools/lint

# DESTDIR is honoured. The shell expands the prefix, which may have spaces or start with ~.
install: all
	cmake --install build --strip --prefix "$${PREFIX/#\~/$$HOME}"

package: STEPS := package
package: all
	tools/make-deb build

clean:
	rm -rf build

# Configuring every time lets the build notice optional packages that have just been installed.
.PHONY: configured
configured:
	@tools/install-packages build $(STEPS)
	@if [[ -f build/build.ninja ]]; then cmake build; else cmake --preset default; fi >/dev/null
