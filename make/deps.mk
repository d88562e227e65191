# Make looks for compilers and libraries as it starts, so the goals that follow `deps` are handed
# to a new make, which sees what has just been installed.

LATER_GOALS := $(filter-out deps,$(MAKECMDGOALS))

.PHONY: deps later-goals $(LATER_GOALS)
deps:
ifeq ($(filter test test-all,$(LATER_GOALS)),)
	@make/deps.sh
else
	@make/deps.sh --tests
	@make/python_tools.sh $(BUILD)/python || echo 'Going on: the tests that need them are skipped.' >&2
endif

$(LATER_GOALS): later-goals
	@:

later-goals: deps
	@for goal in $(LATER_GOALS); do \
	    $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j "$$(nproc)") $$goal || exit; \
	done
