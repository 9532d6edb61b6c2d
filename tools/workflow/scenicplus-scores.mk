# Motif scores and their rankings. Part of scenicplus-run.
#
# All scores together are several times as large as the rest of a run. Unless they are given or kept,
# they pass through a pipe, and the run stores only what later steps need of them.

$(call setting,PADDING,,motif-score --padding)
$(call options,SCORE_OPTIONS,motif-score)
$(call options,RANK_OPTIONS,ctx-rank)
$(call options,CTX_OPTIONS,ctx-recover)
$(call switch,KEEP_SCORES,0)

RANKING_FILE := $(or $(RANKING),$(OUT)/ranking.tsv.gz)
# Empty if the scores are piped, or if there is only a ranking.
SCORE_FILE := $(if $(PREBUILT),$(SCORES),$(if $(KEEP_SCORES),$(OUT)/scores.tsv))
PIPES_SCORES := $(if $(PREBUILT)$(KEEP_SCORES),,yes)

# A step reads all scores as: $(SCORING) TOOL $(SCORE_INPUT). With only a ranking both are empty.
SCORING = $(if $(PIPES_SCORES),motif-score $(SHARD) $(SCAN) $(JOIN) |)
SCORE_INPUT := $(if $(PIPES_SCORES),-,$(SCORE_FILE))
SCORING_SIZE = $(if $(PIPES_SCORES),$(SCAN_SIZE))
# $(call also,COMMAND): in a pipeline, a command that reads what passes and writes only to files.
also = { tee /dev/fd/3 | $1; } 3>&1 |

ifdef PREBUILT
$(call step,scored-regions,scored-regions.txt):
	mat-cat --names columns $(or $(SCORES),$(RANKING))

# A trial on a database's first lines fails on scores for ranks, genes for regions, or too few ranks.
$(call step,check,trials/regions.tsv):
	$(AS_ONE_SET) $(OUT)/regions.txt
try_database = ctx-recover --sets $1 $(WITH_CHROM_ALIASES) $(CTX_OPTIONS)

ifdef SCORES
$(call step,check,trials/SCORES.tsv):
	$(call try_database,$(OUT)/trials/regions.tsv) --check scores $(SCORES)
endif
ifdef RANKING
$(call step,check,trials/RANKING.tsv):
	$(if $(SCORES),,echo 'warning: DEM is skipped as it needs SCORES=' >&2;) \
		$(call try_database,$(OUT)/trials/regions.tsv) --check ranking $(RANKING)
endif
else
ifdef REGION_FASTA
sequences_of = $(WITH_PADDING) --regions $1 $(REGION_FASTA)
else
sequences_of = $(or $(WITH_PADDING),--padding 1000) --genome $(call need,GENOME REGION_FASTA SCORES RANKING) $1
endif
scan_of = --motifs $(call need,MOTIFS) $(WITH_CHROM_ALIASES) $(sequences_of) $(SCORE_OPTIONS)
SCAN = $(call scan_of,$(OUT)/regions.txt)
SCAN_SIZE = motifs $(OUT)/scored-regions.txt $(or $(REGION_FASTA),$(OUT)/regions.txt)

$(call step,scored-regions,scored-regions.txt):
	motif-score --check $(SCAN)

$(call target,scores.tsv)
$(call long_step,scores,scores.tsv,$(SCAN_SIZE)):
	motif-score $(SHARD) $(SCAN)
endif

ifndef RANKING
# The repeats of METHOD=evidence can share one pass over the scores.
rank_into = ctx-rank $(if $(PIPES_SCORES),-q) --seed $(call by_method,$(SEED),$(FIRST_SEED)) --to order $(RANK_OPTIONS) -o $1
RANK = $(call rank_into,$(RANKING_FILE))

# If the run passes over all piped scores anyway, that step makes the ranking too: it names this file
# and this filter.
RANKING_STEP := $(if $(NETWORK),,$(if $(PIPES_SCORES),$(call by_method,dem-hits,$(if $(CONDITION_COLUMN),motif-activity))))
ifneq ($(RANKING_STEP),)
ALSO_RANKING := ranking.tsv.gz
ALSO_RANK = $(call also,$(RANK))
else
$(call target,ranking.tsv.gz)
$(call long_step,ranking,ranking.tsv.gz,$(SCORING_SIZE)):
	$(SCORING) $(RANK) $(SCORE_INPUT)
endif

$(call target,ranking.tsv)
$(call step,written-ranking,ranking.tsv):
	gzip -dc $(RANKING_FILE) | awk -F '\t' '/^#/ { print; next } \
		{ printf "%s", $$1; for (i = 2; i <= NF; i++) printf "\t%s:%d", $$i, i - 1; print "" }'
endif
