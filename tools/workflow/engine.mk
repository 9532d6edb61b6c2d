# What the workflows share: settings that are tracked like files, and steps that are logged and
# never leave a partial result. A workflow includes this, declares its settings, and calls `start`.

ifneq ($(filter 3.% 4.0 4.1,$(MAKE_VERSION)),)
$(error GNU make 4.2 or later is needed)
endif
MAKEFLAGS += --no-builtin-rules --no-builtin-variables
.SUFFIXES:
.DELETE_ON_ERROR:
# Commands go to the logs; -n shows them.
.SILENT:
.PHONY: all help version changed

# The tools that were installed with this file come first.
export PATH := $(abspath $(SHARE)/../../bin):$(PATH)
export LC_ALL := C
export GRNUTILS_STEP = $@

# ---- Text from the user stays text ----

empty :=
space := $(empty) $(empty)
define newline


endef
plain_letters := a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9 \
	A B C D E F G H I J K L M N O P Q R S T U V W X Y Z . _ / + - @
without = $(if $2,$(call without,$(subst $(firstword $2),,$1),$(wordlist 2,99,$2)),$1)
is_plain = $(if $(subst $(space),x,$(call without,$1,$(plain_letters))),,yes)
quote = $(if $(call is_plain,$1),$1,'$(subst ','\'',$1)')
quote_path = $(call quote,$(if $(filter -%,$(firstword $1)),./)$1)
quote_folder = $(if $(call is_plain,$1),$(patsubst %/,%,$(call quote_path,$1)),unusable)
quote_paths = $(foreach word,$1,$(call quote_path,$(word)))
quote_words = $(foreach word,$1,$(call quote,$(word)))
numbers = $(if $1,$(call numbers,$(wordlist 2,$(words $1),$1)) $(words $1))
differ = $(subst x$1,,x$2)$(subst x$2,,x$1)
refuse = $(error $(WORKFLOW): $1; see '$(WORKFLOW) --help')

# Before make 4.4, $(shell) does not see exported variables.
WITH_TOOLS := PATH=$(call quote,$(PATH))

# ---- Settings ----
# Once declared, $(NAME) is ready for the shell, and $(given.NAME) is as the user typed it.
# The environment is ignored, since names like OUT and GENOME are common there.

SETTINGS :=
INPUTS :=
COLUMNS_TRACKED :=
define declare
given.$1 := $$(if $$(filter undefined environment,$$(origin $1)),$3,$$(value $1))
$$(if $$(findstring $$(newline),$$(given.$1)),$$(call refuse,$1 holds a line break))
override $1 := $$(call $2,$$(given.$1))
unexport $1
SETTINGS += $1
endef

# $(call inputs,NAME ...): files or folders; input_list: several in one.
# $(call setting,NAME,DEFAULT): a list of words.
# $(call texts,NAME ...): one string each. $(call options,TOOL,NAME): more options for a tool.
inputs = $(foreach name,$1,$(eval $(call declare,$(name),quote_path))$(eval INPUTS += $(name)))
input_list = $(eval $(call declare,$1,quote_paths))$(eval INPUTS += $1)
setting = $(eval $(call declare,$1,quote_words,$2))
texts = $(foreach name,$1,$(eval $(call declare,$(name),quote)))
options = $(call setting,$2)$(eval tool.$2 := $1)

$(eval $(call declare,OUT,quote_folder))
$(call setting,SEED,555)
$(call setting,THREADS)
ifneq ($(THREADS),)
export GRNUTILS_THREADS := $(given.THREADS)
endif

# Repeat k (see repeats.mk) has the run's settings, its own folder, and the seed SEED + (k - 1) 10^10.
$(call setting,RUNS,1)
$(call options,grn-consensus,CONSENSUS_OPTIONS)
$(eval $(call declare,REPEAT,quote))
TRACKED := $(OUT)/settings
ifneq ($(RUNS),1)
$(if $(shell expr x$(call quote,$(given.RUNS) $(given.SEED)) : 'x\([1-9][0-9]\{0,2\} [0-9]\{1,10\}\)$$' || true),,\
	$(call refuse,RUNS must be from 1 to 999 and needs a SEED of 1 to 10 digits))
endif
ifdef REPEAT
override OUT := $(OUT)/repeats/$(REPEAT)
override SEED := $(shell expr $(SEED) + \( $(REPEAT) - 1 \) \* 10000000000)
endif

# $(call need,NAME ...): exactly one of these must be given.
need = $(if $(filter 1,$(words $(foreach name,$1,$(if $($(name)),$(name))))),,\
	$(call refuse,$(if $(word 2,$1),exactly one of $(patsubst %,%=,$1) is needed,$1= is needed)))
# $(call is_on,NAME): for settings that are 0 or 1.
is_on = $(if $(filter-out 0 1,$($1)),$(call refuse,$1 must be 0 or 1),$(filter 1,$($1)))

# For the steps in which the names of two of the user's files meet.
$(call setting,IGNORE_CASE)
$(call inputs,CHROM_ALIASES)
WITH_CASE := $(if $(call is_on,IGNORE_CASE),--ignore-case)
WITH_ALIASES := $(if $(CHROM_ALIASES),--chrom-aliases $(CHROM_ALIASES))

# ---- Steps ----
# Each setting has a file in settings/ that changes only when the setting does; for an input it
# holds a fingerprint. A step lists the ones that it reads: $(call uses,SEED RNA).

uses = $(addprefix $(TRACKED)/,$1 VERSION)
# Ends the pipeline of every step.
SAVE = >$@.part && mv $@.part $@
# For grn-why, which also reads the options in effect from log/.
WITH_STATISTICS = --statistics $(basename $@)-statistics.tsv.gz
# A list as a set, on which to try a database.
AS_ONE_SET = awk -v OFS='\t' 'NR == 1 { print "\#set", "member", "weight"; next } { print "all", $$0, 1 }'

define track
ifneq ($$(call differ,$$(file <$(TRACKED)/$1),=$$(state.$1)),)
$(TRACKED)/$1: changed
endif
$(TRACKED)/$1:
	@printf '=%s' $$(call quote,$$(state.$1)) $$(SAVE)
endef

define find_state
state.$1 := $$(if $$($1),$$(shell $$(WITH_TOOLS) $(SHARE)/fingerprint $1 $$($1)))
$$(if $$(filter-out 0,$$(.SHELLSTATUS)),$$(error $(WORKFLOW): stopped before the first step))
endef

# $(call check_options,TOOL,WORDS,SETTING): a misspelt option should not wait for its step.
check_options = $(if $2,$(if $(shell $(WITH_TOOLS) $1 $2 --version),,$(call refuse,$3 is not valid)))

# $(call sheet_column,rna): makes SAMPLES.rna an input, set if the sheet has that column.
define find_column
SAMPLES.$1 := $$(SAMPLES)
$(call find_state,SAMPLES.$1)
SAMPLES.$1 := $$(if $$(state.SAMPLES.$1),$$(SAMPLES))
COLUMNS_TRACKED += SAMPLES.$1
endef
sheet_column = $(eval $(call find_column,$1))

unknown_settings = $(foreach name,$(filter-out $(SETTINGS),$(.VARIABLES)),\
	$(if $(findstring command line,$(origin $(name))),$(name)))

# The workflows share names like rss.tsv and report.html, so each would replace the other's results.
other_workflow = $(filter-out $(WORKFLOW),$(word 3,$(file <$(OUT)/settings.tsv)))

define start_run
$$(call need,OUT)
$$(if $$(call is_plain,$$(given.OUT)),,$$(call refuse,OUT may hold only \
	letters and digits and . _ / + - @; give a relative path or a link))
$$(if $$(other_workflow),$$(call refuse,$$(OUT) holds a run of $$(other_workflow); give another OUT))
$$(if $$(IS_INCLUDED),,$$(foreach name,$$(unknown_settings),$$(call refuse,unknown setting $$(name))))
$$(foreach name,$$(SETTINGS),$$(if $$(tool.$$(name)),$$(call check_options,$$(tool.$$(name)),$$($$(name)),$$(name))))
$$(foreach name,$$(filter-out $$(INPUTS),$$(SETTINGS)),$$(eval state.$$(name) = $$$$(given.$$(name))))
$$(foreach name,$$(INPUTS),$$(eval $$(call find_state,$$(name))))
state.VERSION := $$(VERSION)
$$(foreach name,$$(SETTINGS) $$(COLUMNS_TRACKED) VERSION,$$(eval $$(call track,$$(name))))
SHELL := $(SHARE)/run-step
export GRNUTILS_RUN := $$(OUT)
endef
start = $(eval $(start_run))

include $(SHARE)/shards.mk

VERSION := $(lastword $(shell $(WITH_TOOLS) mat-cat --version))

$(OUT)/settings.tsv: changed
	@{ printf '#setting\tvalue\n%s\t%s\n' $(WORKFLOW) $(VERSION); printf '%s\t%s\n' \
		$(foreach name,$(filter-out OUT THREADS SHARDS LAUNCHER,$(SETTINGS)),$(if $($(name)),$(name) $(call quote,$(given.$(name))))); \
	} >$@.part && if cmp -s $@.part $@; then rm $@.part; else mv $@.part $@; fi

# The help is the comment at the top of the workflow.
help:
	@sed -n '/^## /s///p; /^##$$/s///p' $(WORKFLOW_FILE)
version:
	@echo '$(WORKFLOW) (grnutils) $(VERSION)'
IS_RUNNING := $(if $(filter help version,$(MAKECMDGOALS)),,yes)
