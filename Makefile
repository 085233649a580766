# Short names for the usual commands. Plain CMake works without it.
BUILD ?= build
JOBS ?= $(shell nproc)
HARNESS := $(BUILD)/aicr-harness
TREE = $(if $(RECIPES),--recipes '$(RECIPES)') $(if $(DATA),--data '$(DATA)')
LIBRARY = $(if $(CHARTS),--charts '$(CHARTS)')
SCENARIO ?= h100-training
GOLDENS = $(if $(GOLDEN),--golden '$(GOLDEN)')
SANITIZER ?= address
SUITES ?= unit e2e
SANITIZED = $(if $(filter thread,$(SANITIZER)),build-sanitize-thread,build-sanitize)
# All that the program is made from. Asking Ninja whether any of it changed would take longer than many a command.
INPUTS = CMakeLists.txt ci harness scenarios simulators $(BUILD)/CMakeCache.txt
INPUTS += $(wildcard .git/logs/HEAD /var/lib/dpkg/status)

.PHONY: all configure check qualify golden-update golden-review kwok-test-all kwok-e2e kwok-scenarios gpu-qualify
.PHONY: gpu-replay package sanitize sanitized-build fuzz differential
.PHONY: test test-systems bench bench-once lint format clean help

all: configure ## Build build/aicr-harness, installing what is missing
	@test -x $(HARNESS) -a -z "$$(find $(INPUTS) -cnewer $(BUILD)/built -print -quit 2>&1)" || { \
		touch $(BUILD)/building && \
		cmake --build $(BUILD) --parallel $(JOBS) --target aicr-program >&2 && \
		mv $(BUILD)/building $(BUILD)/built; }

configure:
	@test $(BUILD)/configured -nt ci/packages.txt -a -f $(BUILD)/CMakeCache.txt -a -z '$(CMAKE_FLAGS)' || { \
		ci/install-packages.sh build && \
		cmake -S . -B $(BUILD) $(if $(wildcard $(BUILD)/CMakeCache.txt),,-G Ninja) --log-level=WARNING $(CMAKE_FLAGS) >&2 && \
		touch $(BUILD)/configured; }

check: all ## Judge the change since BASE=revision, by default the merge base (RECIPES=tree, CHARTS=folder)
	@$(HARNESS) check $(if $(BASE),'$(BASE)') $(TREE) $(GOLDENS) $(LIBRARY) $(ARGS)

qualify: all ## Run every check that needs no cluster (RECIPES=tree, GOLDEN=folder, CHARTS=folder)
	@$(HARNESS) qualify $(TREE) $(GOLDENS) $(LIBRARY) $(ARGS)

golden-review: all ## Accept changes to the goldens one by one
	@$(HARNESS) golden review $(TREE) $(GOLDENS) $(ARGS)

golden-update: all ## Accept every change to the goldens
	@$(HARNESS) golden update $(TREE) $(GOLDENS) $(ARGS)

kwok-test-all: all ## Every recipe on simulated clusters, and one through deploy.sh (CHARTS=upstream or a folder)
	@$(HARNESS) kwok test --all --lane both $(TREE) $(LIBRARY) $(ARGS)

kwok-e2e: all ## Install RECIPE=name with its deploy.sh on a simulated cluster (ARGS=--keep)
	@$(HARNESS) kwok test --lane full $(RECIPE) $(TREE) $(LIBRARY) $(ARGS)

kwok-scenarios: all ## Run the scenarios in scenarios/kwok, or SCENARIOS='name ...'
	@$(HARNESS) kwok test $(addprefix --scenario ,$(or $(SCENARIOS),all)) $(TREE) $(LIBRARY) $(ARGS)

gpu-qualify: all ## Qualify on this machine's GPUs (SCENARIO=name)
	@$(HARNESS) gpu run '$(SCENARIO)' $(TREE) $(LIBRARY) $(ARGS)

gpu-replay: configure ## Replay each GPU scenario on three made-up machines (RECIPES=tree, CHARTS=folder, AICR_BIN=binary)
	@cmake --build $(BUILD) --parallel $(JOBS) --target aicr-replay
	@ci/replay-gpu.sh $(BUILD) $(TREE) $(LIBRARY) $(ARGS)

test: configure ## Run the tests, but for those whose tools cannot be had (WHOLE=1 fails then)
	@ci/install-packages.sh test
	@ci/install-packages.sh browser || true
	@cmake --build $(BUILD) --parallel $(JOBS)
	@ci/test.sh $(BUILD) --parallel $(JOBS) $(ARGS)

test-systems: ## Build and test on Debian 12 and 13 (needs root) and from conda-forge, or on SYSTEMS='name ...'
	@for system in $(or $(SYSTEMS),bookworm trixie conda-forge); do ci/try-systems.sh "$$system" || exit; done

sanitize: sanitized-build ## Run the quick tests under ASan and UBSan, or the threaded ones under TSan (SANITIZER=thread, SUITES=unit)
	@$(SANITIZED)/aicr-$(firstword $(SUITES))-tests --get-tools >/dev/null
	@TSAN_OPTIONS=halt_on_error=1 ctest --test-dir $(SANITIZED) --parallel $(JOBS) --output-on-failure --no-tests=error --progress \
		-L '$(subst $() ,|,$(SUITES))' $(ARGS)

sanitized-build:
	$(if $(filter address thread,$(SANITIZER)),,$(error there is no sanitizer '$(SANITIZER)'; give address or thread))
	@$(MAKE) --no-print-directory configure BUILD=$(SANITIZED) CMAKE_FLAGS='-DAICR_SANITIZE=$(SANITIZER) -DCMAKE_BUILD_TYPE=None'
	@ci/install-packages.sh test
	@cmake --build $(SANITIZED) --parallel $(JOBS) --target $(SUITES:%=aicr-%-tests)

fuzz: ## Fuzz each parser with libFuzzer (FUZZ_SECONDS=60)
	@ci/install-packages.sh fuzz
	@$(MAKE) --no-print-directory configure BUILD=build-fuzz \
		CMAKE_FLAGS='-DAICR_SANITIZE=ON -DAICR_FUZZ=ON -DCMAKE_CXX_COMPILER=clang++-16 -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O1'
	@cmake --build build-fuzz --parallel $(JOBS) --target aicr-fuzz
	@ci/fuzz.sh build-fuzz $(or $(FUZZ_SECONDS),60)

differential: configure ## Compare with AICR=binary on generated layers over its RECIPES=checkout (CASES=200, SEED=1)
	$(if $(and $(AICR),$(RECIPES)),,$(error give AICR=binary and RECIPES=the checkout that it was built from))
	@cmake --build $(BUILD) --parallel $(JOBS) --target aicr-differential
	@$(BUILD)/aicr-differential '$(AICR)' '$(RECIPES)' $(or $(SEED),1) $(or $(CASES),200) $(BUILD)/differential

package: all ## Build a Debian package and a relocatable tar.gz in build/
	@ci/install-packages.sh package
	@cd $(BUILD) && cpack
	@ci/make-archive.sh $(BUILD)

bench: configure ## Run the benchmarks (RECIPES=tree; AICR=binary times the real program too)
	@ci/install-packages.sh bench
	@cmake --build $(BUILD) --parallel $(JOBS) --target aicr-bench
	@AICR_BENCH_RECIPES='$(RECIPES)' AICR_BENCH_AICR='$(AICR)' $(BUILD)/aicr-bench $(ARGS)

bench-once: configure ## Run each benchmark once, and fail if one does
	@once=$$(pkg-config --atleast-version=1.8 benchmark && echo 1x || echo 0); \
		$(MAKE) --no-print-directory bench ARGS="--benchmark_min_time=$$once $(ARGS)"

lint: configure ## Check the code with clang-format, clang-tidy and shellcheck
	@ci/install-packages.sh lint
	@ci/lint.sh $(BUILD)

format: ## Format the code
	@ci/install-packages.sh lint
	@find harness simulators tests -name '*.cpp' -o -name '*.h' | xargs clang-format-16 -i

clean: ## Remove the build folder
	@test ! -e '$(BUILD)' || grep -qsx 'CMAKE_PROJECT_NAME:STATIC=aicr-harness' '$(BUILD)/CMakeCache.txt' || \
		{ echo "$(BUILD) is no build of the harness, so it stays" >&2; exit 2; }
	rm -rf '$(BUILD)'

help: ## List these targets
	@sed -nE 's/^([a-z0-9-]+):.*## (.*)/\1|\2/p' Makefile | awk -F'|' '{ printf "  make %-15s %s\n", $$1, $$2 }'
	@echo "ARGS='...' passes further flags on."
