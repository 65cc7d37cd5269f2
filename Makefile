# The everyday commands. Each installs the Debian packages that it lacks; CMake does the building.

PYTHON := /usr/bin/python3

.PHONY: all demo test bench lint clean
.NOTPARALLEL:

all: configured
	cmake --build --preset default

demo: all
	build/bin/weft-fractal --size 1600x1000 --centre=-0.743643887,0.131825904 --zoom 4e4 \
	  --iterations 5000 --palette ember --supersample 2 -o build/fractal.png
	@echo "The picture is build/fractal.png"

test: STEPS := test
test: all
	ctest --preset default --no-tests=ignore
	$(PYTHON) -m pytest

# make bench PEERS="$(bench/peers)" BENCH="--rounds 3 --only matmul"
bench: all
	cmake --build --preset default --target weft-bench
	bench/compare weft=build/lib/libweft.so $(PEERS) --save build/bench.tsv $(BENCH)

lint: STEPS := lint
lint: all
	tools/lint

clean:
	rm -rf build

.PHONY: configured
configured:
	@tools/install-packages build $(STEPS)
	@test -f build/build.ninja || cmake --preset default
