# Long steps as jobs: split into SHARDS parts, and started through LAUNCHER. Neither changes a
# result, so no step lists them among the settings that it uses.

$(call setting,SHARDS,1)
$(call texts,LAUNCHER)
$(if $(filter 1 2 3 4,$(shell expr $(call quote,x$(given.SHARDS)) : 'x[1-9][0-9]*$$' - 1)),,\
	$(call refuse,SHARDS must be a number from 1 to 9999))
SHARD_NAMES := $(if $(filter-out 1,$(SHARDS)),$(patsubst %,%-of-$(SHARDS),$(shell seq $(SHARDS))))

ifdef LAUNCHER
$(if $(shell command -v $(call quote,$(firstword $(given.LAUNCHER))) || true),,\
	$(call refuse,LAUNCHER names a command that is not installed))
# A -j on the command line wins, and a repeat shares the jobs of its run.
MAKEFLAGS += $(if $(REPEAT),,-j100)
endif
export GRNUTILS_LAUNCHER := $(given.LAUNCHER)
export GRNUTILS_JOB = $(if $(LAUNCHER),$(call $(needs.$@)))

# $(call jobs,FILES,NEEDS): these files, which LAUNCHER is to make. NEEDS names a variable that holds
# the arguments of job-size.
jobs = $(foreach file,$1,$(eval needs.$(file) := $2))$1

# $(call shards,FILE,NEEDS[,FILTER]): the targets of a rule whose tool takes $(SHARD). That is FILE
# itself or, for scores.tsv, scores.1-of-4 and so on, which are then joined and removed. FILTER names
# a variable that holds the end of the pipeline, if that must see all shards.
shards = $(call jobs,$(if $(SHARD_NAMES),$(call shard_files,$1)$(eval $(join_shards)),$1),$2)
shard_files = $(addprefix $(basename $1).,$(SHARD_NAMES))
SHARD = $(if $(SHARD_NAMES),--shard $(subst -of-,/,$(subst .,,$(suffix $@))))

# That a secondary file is missing is no reason to make it.
define join_shards
.SECONDARY: $(call shard_files,$1)
$(if $3,$(call jobs,$1,$2),$1): $(call shard_files,$1)
	{ cat $$<; sed '/^#/d' $$(filter-out $$<,$$^); } $$($3) $$(SAVE) && rm $(basename $1).*-of-*
endef
