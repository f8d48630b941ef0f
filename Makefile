# vckit. `make` builds the programs into build/bin; see README.md for the other targets.
VERSION = 1.0.0
BUILD = build
CFLAGS ?= -O3

# Contraction is off so that a sum has the same bits with every compiler and processor.
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
REQUIRED = -std=c11 -D_XOPEN_SOURCE=700 -DVC_VERSION='"$(VERSION)"' -Ilib -pthread \
	-ffp-contract=off -fno-math-errno
COMPILE = $(CC) $(REQUIRED) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ $(LDLIBS) -lm

LIB_SOURCES := $(sort $(wildcard lib/*/*.c lib/*/*/*.c))
LIB_OBJECTS := $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o)
NAMES := $(sort $(patsubst cmd/%.c,%,$(wildcard cmd/*.c)))
PROGRAMS := $(NAMES:%=$(BUILD)/bin/%)
UNITS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))
ARCHIVE = $(BUILD)/obj/all.a

all: $(PROGRAMS)

# Only files named for an instruction set may use it, and they run only where it is found.
ifneq ($(filter x86_64% amd64%,$(shell $(CC) -dumpmachine)),)
$(BUILD)/obj/%_avx2.o: ISA = -mavx2 -mfma -mpopcnt
$(BUILD)/obj/%_avx512.o: ISA = -mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma -mpopcnt
endif

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(ISA) -MMD -MP -c -o $@ $<

$(ARCHIVE): $(LIB_OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(ARCHIVE)
	@mkdir -p $(@D)
	$(LINK)

units: $(UNITS)

test: all units
	BUILD='$(abspath $(BUILD))' tests/run

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
.PHONY: all units test clean
.SECONDARY:
.DELETE_ON_ERROR:
