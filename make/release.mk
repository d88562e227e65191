# Installs the program, and packs the sources.

version_macro = $(shell sed -n 's/.*define $1 "\(.*\)"/\1/p' src/base/version.h)
PROGRAM := $(call version_macro,HPCG_PROGRAM)
VERSION := $(call version_macro,HPCG_VERSION)
RELEASE := $(PROGRAM)-$(VERSION)
DIST = $(RELEASE).tar.gz

# Listed by name, so that an unpacked tarball, which has no git, can make one too.
RELEASE_FILES = $(wildcard Makefile configure CMakeLists.txt hpcg.dat *.md LICENSE* .ci .clang-format \
    .clang-tidy .gitattributes .gitignore cuda docs examples include make packaging setup src testing tools)
installed = $(call quote,$(DESTDIR)$(PREFIX)/$1)

.PHONY: install dist
# Tools look for hpcg.dat beside the program. One that is there already is the site's own.
install: all
	install -D $(BUILD)/xhpcg $(call installed,bin/xhpcg)
	test ! -e $(BIN)/hpcg-compare || install $(BIN)/hpcg-compare $(call installed,bin)
	test -e $(call installed,bin/hpcg.dat) || install -m 644 hpcg.dat $(call installed,bin/hpcg.dat)
	install -D -m 644 -t $(call installed,share/doc/$(PROGRAM)) $(wildcard *.md)
	install -D -m 644 -t $(call installed,share/doc/$(PROGRAM)/docs) docs/*.*
	install -D -m 644 -t $(call installed,share/doc/$(PROGRAM)/packaging/slurm) packaging/slurm/*

dist:
	make/dist.sh $(call quote,$(DIST)) $(RELEASE) $(RELEASE_FILES)
