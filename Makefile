SHELL := bash
.DELETE_ON_ERROR:
.NOTPARALLEL:
.PHONY: serve build check test bench bench-archives bench-cluster site package cli wasm size lint toolchain

export PROWLENS_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/prowlens
export PATH := $(PROWLENS_CACHE)/toolchain/bin:$(PATH)
PATH := $(PATH):$(PROWLENS_CACHE)/emulator/bin:$(PROWLENS_CACHE)/actionlint/bin:$(PROWLENS_CACHE)/ripgrep/bin:$(PROWLENS_CACHE)/firefox/bin

PORT ?= 8080
# QUICK=1 builds a larger and slower WASM module in a fraction of the time.
PROFILE := $(if $(QUICK),wasm-quick,wasm)
WASM_TARGET := --lib --no-default-features --target wasm32-unknown-unknown
COMPILED := target/wasm32-unknown-unknown/$(PROFILE)/prowlens.wasm
BOUND := target/bound/$(PROFILE)
# LLVM has inlined what is worth it. More of that, or the default order of functions, only makes the gzip larger.
WASM_OPT := -O2 --one-caller-inline-max-function-size 0 --flexible-inline-max-function-size 0 \
	--reorder-functions-by-name --strip-debug --strip-producers
# The target is not met (docs/performance.md says why), so `make size` fails only on further growth.
TARGET_WASM_GZIP_BYTES := 1200000
MAX_WASM_GZIP_BYTES := 1430000
NODE_MODULES := node_modules/.package-lock.json

serve: site
	npx vite preview --port $(PORT)

build: site package cli

# The Rust alone, without WASM or a browser.
check: toolchain
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- --deny warnings
	scripts/setup.sh emulator
	cargo test

test: check lint build size
	scripts/setup.sh browser
	scripts/setup.sh firefox
	npx playwright test

bench: build $(if $(FILES),,bench-archives bench-cluster)
	scripts/setup.sh browser
	scripts/setup.sh ripgrep
	node bench/run.js $(FILES)

bench-archives: build
	scripts/setup.sh browser
	scripts/setup.sh gnu_time
	node bench/archives.js $(FILES)

bench-cluster: cli
	scripts/setup.sh gnu_time
	node bench/scale.js

size: wasm
	@bytes=$$(gzip --stdout $(BOUND)/core_bg.wasm | wc -c); \
	echo "The WASM is $$bytes bytes gzipped. The target is $(TARGET_WASM_GZIP_BYTES), and it may be $(MAX_WASM_GZIP_BYTES)."; \
	[ -n "$(QUICK)" ] || [ $$bytes -le $(MAX_WASM_GZIP_BYTES) ]

# What `check` leaves out.
lint: wasm
	scripts/setup.sh workflow_linter
	cargo clippy $(WASM_TARGET) -- --deny warnings
	npx biome check --error-on-warnings
	npx tsc
	if command -v actionlint >/dev/null; then actionlint; else echo "actionlint is not installed: workflows unchecked"; fi

site: wasm
	npx vite build

package: wasm
	node scripts/package.js

cli: toolchain
	cargo build --release

wasm: $(BOUND)/core_bg.wasm
	cp $(BOUND)/core* www/src/generated/

# A quick module loses its names too: past 6.25 MiB it overflows the cache of Chromium's private windows, which tests use.
$(BOUND)/core_bg.wasm: $(COMPILED) | $(NODE_MODULES)
	cargo run --quiet --package prowlens-bindgen --example bindgen -- $< $(@D)
	npx wasm-opt $(if $(QUICK),--strip-debug,$(WASM_OPT)) $@ -o $@

$(COMPILED): toolchain
	cargo build $(WASM_TARGET) --profile $(PROFILE)

$(NODE_MODULES): package-lock.json | toolchain
	npm ci --no-audit --no-fund

toolchain:
	@scripts/setup.sh toolchain
