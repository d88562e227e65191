# Make looks for compilers and libraries as it starts, so the goals that follow `deps` are handed
# to a new make, which sees what has just been installed.

LATER_GOALS := $(filter-out deps,$(MAKECMDGOALS))

.PHONY: deps later-goals $(LATER_GOALS)
deps:
	@make/deps.sh $(if $(filter test,$(LATER_GOALS)),--tests)

$(LATER_GOALS): later-goals
	@:

later-goals: deps
	@for goal in $(LATER_GOALS); do \
	    $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j "$$(nproc)") $$goal || exit; \
	done
