# vckit. `make` builds the programs into build/bin; README.md has the other targets.
VERSION = 2.0.0
BUILD = build

# A change of these rebuilds everything. `make` and `make all` take the defaults for those that are
# not given, and any other goal, such as install or test, takes them from the last build.
SETTINGS = CC CPPFLAGS CFLAGS LDFLAGS LDLIBS
RECORD = $(BUILD)/obj/settings
ifeq ($(filter all,$(or $(MAKECMDGOALS),all)),)
$(foreach name,$(SETTINGS),$(if $(and $(wildcard $(RECORD)),$(filter default undefined,$(origin $(name)))),\
	$(eval $(name) := $$(shell sed -n 's/^$(name)=//p' $(RECORD)))))
endif
CFLAGS ?= -O3

PREFIX ?= /usr/local
BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
MANDIR = $(PREFIX)/share/man
BASHDIR = $(PREFIX)/share/bash-completion/completions
ZSHDIR = $(PREFIX)/share/zsh/site-functions

# Contraction is off so that a sum has the same bits with every compiler and processor.
# The library can be linked into a shared object, which then shows only the names of vckit.h.
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
REQUIRED = -std=c11 -D_XOPEN_SOURCE=700 -DVC_VERSION='"$(VERSION)"' -Ilib -pthread \
	-ffp-contract=off -fno-math-errno -fPIC -fvisibility=hidden
COMPILE = $(CC) $(REQUIRED) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ $(LDLIBS) -lm

LIB_SOURCES := $(sort $(wildcard lib/*/*.c lib/*/*/*.c lib/*/*/*/*.c))
LIB_OBJECTS := $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o)
NAMES := $(sort $(patsubst cmd/%.c,%,$(wildcard cmd/*.c)))
PROGRAMS := $(NAMES:%=$(BUILD)/bin/%)
UNITS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))
FUZZERS := $(patsubst tests/fuzz/%.c,$(BUILD)/fuzz/%,$(wildcard tests/fuzz/*.c))
TOOLS := $(patsubst tests/%.c,$(BUILD)/%,$(wildcard tests/bench/*.c))
PAGES := $(notdir $(wildcard man/*.[1-9]))
ARCHIVE = $(BUILD)/obj/all.a
LIBRARY = $(BUILD)/lib/libvckit.a

all: $(PROGRAMS) $(LIBRARY)

# Only files named for an instruction set may use it, and they run only where it is found.
ifneq ($(filter x86_64% amd64%,$(shell $(CC) -dumpmachine)),)
$(BUILD)/obj/%_avx2.o: ISA = -mavx2 -mfma -mpopcnt
$(BUILD)/obj/%_avx512.o: ISA = -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma -mpopcnt
endif

ifneq ($(strip $(shell cat $(RECORD) 2>/dev/null)),$(strip $(foreach name,$(SETTINGS),$(name)=$($(name)))))
.PHONY: $(RECORD)
endif
$(RECORD):
	@mkdir -p $(@D)
	@printf '%s\n' $(foreach name,$(SETTINGS),'$(name)=$(subst ','\'',$($(name)))') >$@

$(BUILD)/obj/%.o: %.c $(RECORD)
	@mkdir -p $(@D)
	$(COMPILE) $(ISA) -MMD -MP -c -o $@ $<

$(ARCHIVE): $(LIB_OBJECTS)
$(LIBRARY): $(filter-out $(BUILD)/obj/lib/cli/%,$(LIB_OBJECTS))
$(ARCHIVE) $(LIBRARY):
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

$(UNITS) $(TOOLS): $(BUILD)/%: $(BUILD)/obj/tests/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

$(FUZZERS): $(BUILD)/%: $(BUILD)/obj/tests/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer

units: $(UNITS)
tools: $(TOOLS)
fuzz-targets: $(FUZZERS)

IN_BUILD = BUILD='$(abspath $(BUILD))' PATH='$(abspath $(BUILD))/bin':"$$PATH"

# `make demo DATA=my.csv OPTIONS='-y churn --na n/a'` takes the options for reading data.
OPTIONS =
demo:
	@echo 'Building vckit in $(BUILD)/bin'
	@$(MAKE) -s --no-print-directory $(PROGRAMS)
	@$(IN_BUILD) examples/demo.sh "$$DATA" $(OPTIONS)

test: all units tools
	$(IN_BUILD) tests/run

bench: all tools
	$(IN_BUILD) tests/bench/run $(JOBS)

# The fuzzers need clang. `make fuzz FUZZ_SECONDS=600` runs each for ten minutes.
FUZZ_SECONDS = 20
fuzzers:
	$(MAKE) BUILD='$(BUILD)/fuzzing' CC=clang fuzz-targets \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

fuzz: fuzzers
	$(IN_BUILD) tests/fuzz/run $(FUZZ_SECONDS)

# A cross-compiled program cannot write its own completion, so that is then left out.
install: all
	mkdir -p '$(DESTDIR)$(BINDIR)' '$(DESTDIR)$(LIBDIR)/pkgconfig' '$(DESTDIR)$(INCLUDEDIR)' \
		'$(DESTDIR)$(BASHDIR)' '$(DESTDIR)$(ZSHDIR)' $(BUILD)/share
	install -m 755 $(PROGRAMS) '$(DESTDIR)$(BINDIR)'
	install -m 644 $(LIBRARY) '$(DESTDIR)$(LIBDIR)'
	install -m 644 lib/api/vckit.h '$(DESTDIR)$(INCLUDEDIR)'
	printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(LIBDIR:$(PREFIX)/%=$${prefix}/%)' \
		'includedir=$(INCLUDEDIR:$(PREFIX)/%=$${prefix}/%)' '' 'Name: vckit' \
		'Description: Fit models, bound their risk, and choose one' 'Version: $(VERSION)' \
		'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -lvckit -pthread -lm' >$(BUILD)/share/vckit.pc
	install -m 644 $(BUILD)/share/vckit.pc '$(DESTDIR)$(LIBDIR)/pkgconfig'
	@set -e; for page in $(PAGES); do \
		mkdir -p '$(DESTDIR)$(MANDIR)'/man$${page##*.}; \
		install -m 644 man/$$page '$(DESTDIR)$(MANDIR)'/man$${page##*.}; \
	done
	@set -e; for name in $(NAMES); do \
		$(BUILD)/bin/$$name --completion bash >$(BUILD)/share/$$name || break; \
		$(BUILD)/bin/$$name --completion zsh >$(BUILD)/share/_$$name; \
		install -m 644 $(BUILD)/share/$$name '$(DESTDIR)$(BASHDIR)'; \
		install -m 644 $(BUILD)/share/_$$name '$(DESTDIR)$(ZSHDIR)'; \
	done
	@rm -rf $(BUILD)/share

uninstall:
	@for name in $(NAMES); do \
		rm -f '$(DESTDIR)$(BINDIR)'/$$name '$(DESTDIR)$(BASHDIR)'/$$name '$(DESTDIR)$(ZSHDIR)'/_$$name; \
	done
	@for page in $(PAGES); do rm -f '$(DESTDIR)$(MANDIR)'/man$${page##*.}/$$page; done
	rm -f '$(DESTDIR)$(LIBDIR)/libvckit.a' '$(DESTDIR)$(LIBDIR)/pkgconfig/vckit.pc' \
		'$(DESTDIR)$(INCLUDEDIR)/vckit.h'

DIST = vckit-$(VERSION)
dist:
	rm -rf $(BUILD)/$(DIST)
	mkdir -p $(BUILD)/$(DIST)
	cp -R Makefile README.md cmd lib tests examples man .ci .clang-format .clang-tidy .gitignore \
		.shellcheckrc $(BUILD)/$(DIST)
	rm -rf $(BUILD)/$(DIST)/examples/*/out
	tar -C $(BUILD) -czf $(DIST).tar.gz $(DIST)
	rm -rf $(BUILD)/$(DIST)

clean:
	rm -rf $(BUILD) $(DIST).tar.gz

-include $(wildcard $(LIB_OBJECTS:.o=.d) $(BUILD)/obj/cmd/*.d $(BUILD)/obj/tests/*/*.d)
.PHONY: all units tools fuzz-targets demo test bench fuzzers fuzz install uninstall dist clean
.SECONDARY:
.DELETE_ON_ERROR:
