# The body of the Makefile that configure writes outside the checkout: it hands every goal to the
# real one. A setup file in this folder comes before the checkout's.

.PHONY: forward $(MAKECMDGOALS)
forward:
	@$(MAKE) --no-print-directory -C $(SOURCE) $(patsubst bin/xhpcg,all,$(MAKECMDGOALS)) \
	    arch=$(arch) $(addprefix SETUP=$(CURDIR)/,$(wildcard setup/Make.$(arch))) \
	    BUILD=$(CURDIR)/objects BIN=$(CURDIR)/bin PREFIX='$(PREFIX)'

$(MAKECMDGOALS): forward
	@:
