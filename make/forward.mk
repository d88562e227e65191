# The body of the Makefile that configure writes outside the checkout: it hands every goal to the
# real one. A setup file in this folder comes before the checkout's, unless it is configure's
# unedited copy.

OWN_SETUP := $(if $(shell cmp -s setup/Make.$(arch) setup/.Make.$(arch) || echo differs), \
    $(wildcard setup/Make.$(arch)))

.PHONY: forward $(MAKECMDGOALS)
forward:
	@$(MAKE) --no-print-directory -C $(SOURCE) $(patsubst bin/xhpcg,all,$(MAKECMDGOALS)) \
	    arch=$(arch) $(addprefix SETUP=$(CURDIR)/,$(OWN_SETUP)) \
	    BUILD=$(CURDIR)/objects BIN=$(CURDIR)/bin PREFIX='$(PREFIX)'

$(MAKECMDGOALS): forward
	@:
