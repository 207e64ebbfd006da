# The targets that check the program. The Makefile includes this file; README.md here explains it.
.PHONY: test test-programs lint lint-format lint-tidy lint-shell coverage fuzz bench

# ---- make test [TESTS=FILE[:TEST]...] [TEST_FLAGS=...]

UNIT_SOURCES := $(wildcard tests/unit/*_test.c)
# Failing the Nth call takes a linker that has --wrap.
LINKER_WRAPS := $(if $(filter Darwin,$(shell uname -s)),no,yes)
ifeq ($(LINKER_WRAPS),no)
$(BUILD)/tests/unit/faults_test.o: TEST_CPPFLAGS = -DLINKER_CANNOT_WRAP
else
$(BUILD)/tests/unit/faults_test: TEST_LDFLAGS = \
    -Wl,--wrap=calloc,--wrap=realloc,--wrap=read,--wrap=write
endif
UNIT_PROGRAMS := $(UNIT_SOURCES:%.c=$(BUILD)/%)
UNIT_SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))
FUZZ_OBJECTS := $(BUILD)/tests/fuzz/target.o $(BUILD)/tests/fuzz/scanners.o
TIMER := $(BUILD)/tests/bench/timer
TEST_OBJECTS := $(UNIT_PROGRAMS:=.o) $(UNIT_SUPPORT) $(FUZZ_OBJECTS) $(TIMER).o

$(TEST_OBJECTS): $(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(TEST_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(UNIT_PROGRAMS): %: %.o $(UNIT_SUPPORT) $(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) $(TEST_LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/tests/unit/fuzz_test $(BUILD)/tests/unit/scan_test: $(FUZZ_OBJECTS)

-include $(TEST_OBJECTS:.o=.d)

test-programs: $(PROGRAM) $(UNIT_PROGRAMS)

test: test-programs
	@sh tests/run.sh --build=$(BUILD) $(if $(findstring -fsanitize,$(ALL_CFLAGS)),--sanitized) \
	    $(TEST_FLAGS) $(TESTS)

# ---- make lint

C_FILES = $(sort $(shell find src include tests -name '*.[ch]' ! -path 'tests/data/*'))
SCRIPTS = $(sort $(shell find tests -name '*.sh') $(wildcard .ci/run))

lint: lint-format lint-shell lint-tidy

lint-format:
	clang-format --dry-run --Werror $(C_FILES) $(wildcard tests/data/programs/* tests/bench/*.cc)

lint-shell:
	shellcheck $(SCRIPTS)

# One target for each file, so that make -j shares them out.
lint-tidy: $(addprefix tidy/,$(filter %.c,$(C_FILES)))

# The analyser's budget for each function. Its own 225000 takes over four times as long, and goes
# to further paths through blocks that it has seen already.
ANALYZER_NODES = 40000

tidy/%.c:
	@clang-tidy --quiet $*.c -- $(ALL_CPPFLAGS) -std=c11 \
	    -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_NODES)

# ---- make coverage

coverage:
	$(MAKE) BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O0 -g --coverage' test-programs
	find $(BUILD)/coverage -name '*.gcda' -exec rm {} +
	sh tests/run.sh --build=$(BUILD)/coverage --sanitized $(TEST_FLAGS) $(TESTS)
	@sh tests/coverage.sh $(BUILD)/coverage

# ---- make fuzz [FUZZ_SECONDS=N] [FUZZ_FLAGS=...]

FUZZ_SECONDS = 60
FUZZ_CFLAGS = -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

$(BUILD)/fuzzer: $(FUZZ_OBJECTS) $(CLI_OBJECTS) $(LIBRARY_OBJECTS)
	$(CC) $(ALL_CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LDLIBS)

fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(BUILD)/fuzz/fuzzer
	sh tests/fuzz/run.sh $(BUILD)/fuzz -max_total_time=$(FUZZ_SECONDS) $(FUZZ_FLAGS)

# ---- make bench [BENCH_FLAGS=--quick]

$(TIMER): $(TIMER).o
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

BENCH_PROFILES = $(BUILD)/bench

bench: $(PROGRAM) $(TIMER)
	sh tests/bench/record.sh $(PROGRAM) $(BENCH_PROFILES)
	sh tests/bench/run.sh $(BENCH_FLAGS) $(PROGRAM) $(TIMER) $(BENCH_PROFILES)
	sh tests/bench/growth.sh $(PROGRAM) $(TIMER) $(BENCH_PROFILES)
	sh tests/bench/recording.sh $(PROGRAM) $(TIMER) $(BENCH_PROFILES)
	sh tests/bench/against.sh $(PROGRAM) $(TIMER) $(BENCH_PROFILES)
