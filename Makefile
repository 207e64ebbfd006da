# Needs a C11 compiler and GNU make. Everything that is built goes under $(BUILD).
VERSION = 0.1.0

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
BUILD ?= build
CFLAGS ?= -O2 -g

WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wvla -Wcast-qual \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wundef -Wno-missing-field-initializers
ALL_CPPFLAGS = -Iinclude -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 \
	-DCALLSIFT_VERSION='"$(VERSION)"' $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -pthread $(WARNINGS) $(CFLAGS)

PROGRAM = $(BUILD)/callsift
SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c))
LIBRARY_SOURCES = $(filter-out src/cli/%,$(SOURCES))
CLI_SOURCES = $(filter-out src/cli/main.c,$(filter src/cli/%,$(SOURCES)))
OBJECTS = $(SOURCES:%.c=$(BUILD)/%.o)
LIBRARY_OBJECTS = $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o)
CLI_OBJECTS = $(CLI_SOURCES:%.c=$(BUILD)/%.o)

.PHONY: all clean demo dist install install-alias static uninstall
.DELETE_ON_ERROR:

all: $(PROGRAM)

$(PROGRAM): $(OBJECTS)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $(OBJECTS) $(LDLIBS)

$(BUILD)/src/%.o: src/%.c Makefile
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)

# The copy is newer than its source whatever order a checkout wrote them in.
demo: $(PROGRAM)
	@cp tests/data/demo/demo.out $(BUILD)/demo.out
	$(PROGRAM) --threshold=95 --context=2 -I tests/data/demo $(BUILD)/demo.out

static: $(BUILD)/callsift-static
$(BUILD)/callsift-static: $(OBJECTS)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -static -o $@ $(OBJECTS) $(LDLIBS)

BASH_COMPLETION = $(DATADIR)/bash-completion/completions/callsift
ZSH_COMPLETION = $(DATADIR)/zsh/site-functions/_callsift
FISH_COMPLETION = $(DATADIR)/fish/vendor_completions.d/callsift.fish

# A cross build names a callsift that runs on the build machine here.
GENERATOR ?= $(PROGRAM)
$(BUILD)/completion.%: $(PROGRAM)
	$(GENERATOR) completions $* >$@

# $(call place,MODE,FILE,DESTINATION)
place = mkdir -p "$$(dirname "$(DESTDIR)$3")" && install -m $1 $2 "$(DESTDIR)$3"

install: $(PROGRAM) $(BUILD)/completion.bash $(BUILD)/completion.zsh $(BUILD)/completion.fish
	$(call place,755,$(PROGRAM),$(BINDIR)/callsift)
	$(call place,644,src/callsift.1,$(MANDIR)/man1/callsift.1)
	$(call place,644,src/callsift.5,$(MANDIR)/man5/callsift.5)
	$(call place,644,src/callsift-ci.7,$(MANDIR)/man7/callsift-ci.7)
	$(call place,644,$(BUILD)/completion.bash,$(BASH_COMPLETION))
	$(call place,644,$(BUILD)/completion.zsh,$(ZSH_COMPLETION))
	$(call place,644,$(BUILD)/completion.fish,$(FISH_COMPLETION))

# Neither target touches a callgrind_annotate that is not our link: it would be Valgrind's.
ALIAS = $(DESTDIR)$(BINDIR)/callgrind_annotate
ALIAS_IS_OURS = [ "$$(readlink "$(ALIAS)")" = callsift ]

install-alias: install
	$(ALIAS_IS_OURS) || ln -s callsift "$(ALIAS)"

uninstall:
	if $(ALIAS_IS_OURS); then rm -f "$(ALIAS)"; fi
	rm -f "$(DESTDIR)$(BINDIR)/callsift" "$(DESTDIR)$(MANDIR)/man1/callsift.1" \
		"$(DESTDIR)$(MANDIR)/man5/callsift.5" "$(DESTDIR)$(MANDIR)/man7/callsift-ci.7" \
		"$(DESTDIR)$(BASH_COMPLETION)" "$(DESTDIR)$(ZSH_COMPLETION)" "$(DESTDIR)$(FISH_COMPLETION)"

DIST = callsift-$(VERSION)
dist:
	rm -rf $(BUILD)/$(DIST)
	mkdir -p $(BUILD)/$(DIST)
	cp -R .ci .clang-format .clang-tidy .gitignore LICENSE Makefile README.md include src tests \
		$(BUILD)/$(DIST)
	cd $(BUILD) && tar -czf $(DIST).tar.gz $(DIST)
	rm -rf $(BUILD)/$(DIST)

clean:
	rm -rf $(BUILD)

include tests/rules.mk
