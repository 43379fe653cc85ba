# `make help` lists the targets. Each installs the system packages that it needs and that are missing.
PREFIX ?= /usr/local

# Tests and lint share these flags, and so one build.
STRICT = -Xswiftc -warnings-as-errors -Xcc -Werror --explicit-target-dependency-import-check error $(BUILD_FLAGS)
# With Swift's runtime linked in, so that it runs where there is no toolchain.
PROGRAM = .build/dist/curbside
VENV = .build/venv/installed
INSTALLED = bin/curbside share/man/man1/curbside.1 share/bash-completion/completions/curbside \
	share/zsh/site-functions/_curbside share/fish/vendor_completions.d/curbside.fish share/doc/curbside \
	share/applications/curbside.desktop share/icons/hicolor/scalable/apps/curbside.svg

.PHONY: build help demo test test-detector lint example docs bench test-address test-thread install uninstall deb clean

build: $(PROGRAM) ## Build the program, as .build/dist/curbside.

help: ## List these targets.
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-13s %s\n", $$1, $$2 }' Makefile

$(PROGRAM): Package.swift $(shell find Sources Assets Logs -type f)
	@Scripts/install-packages build run
	@# The compiler does not report embedded files, so a changed one would go unseen.
	@grep -rl '^#embed' Sources | xargs touch
	swift build -c release --product curbside --static-swift-stdlib -debug-info-format none
	install -D .build/release/curbside $@

$(VENV): Scripts/requirements.txt
	@Scripts/install-packages python
	/usr/bin/python3 -m venv .build/venv
	.build/venv/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

demo: $(PROGRAM) ## Play the demo in a window, or export it where there is no display.
	$(PROGRAM) demo --force

test: $(VENV) ## Run the tests.
	@Scripts/install-packages build run test
	swift test $(STRICT) $(TEST_FLAGS)

test-detector: ## Set the detector up as a user would, and run the real model on a short clip. It fetches 190 MB.
	@Scripts/install-packages build run test detect
	swift build --product curbside $(STRICT)
	/usr/bin/python3 -B Scripts/demo/try_detector.py .build/debug/curbside

lint: $(VENV) ## Run the linters and type checkers.
	@Scripts/install-packages build lint
	swift build --build-tests $(STRICT)
	Scripts/lint

example: ## Build and run the libraries' examples, as other packages that depend on this one.
	@Scripts/install-packages build run test
	Scripts/try-example

docs: $(PROGRAM) ## Write the reference pages again from the program's tables.
	$(PROGRAM) help commands-page > docs/commands.md
	$(PROGRAM) help settings-page > docs/settings.md

bench: $(PROGRAM) $(VENV) ## Run the benchmarks. BENCH=export picks one, and BENCH_FLAGS=--quick shortens them.
	@Scripts/install-packages test bench
	set -e; for name in $(BENCH); do \
		CURBSIDE=$(abspath $(PROGRAM)) .build/venv/bin/python3 Scripts/bench/$$name.py $(BENCH_FLAGS); done
BENCH = export logs growth picture window live

test-address: ## Run the tests under AddressSanitizer.
test-thread: ## Run the tests under ThreadSanitizer.
test-address test-thread: test-%: $(VENV)
	@Scripts/install-packages build run test
	Scripts/sanitize $* $(TEST_FLAGS)

install: $(PROGRAM) ## Install under PREFIX, which is /usr/local by default.
	Scripts/install-files $(PROGRAM) "$(DESTDIR)$(PREFIX)"

uninstall: ## Remove what install put under PREFIX.
	cd "$(DESTDIR)$(PREFIX)" && rm -rf $(INSTALLED)

deb: $(PROGRAM) ## Make a Debian package in this folder.
	@Scripts/install-packages deb
	Scripts/make-deb $(PROGRAM)

clean: ## Remove all that was built.
	rm -rf .build
