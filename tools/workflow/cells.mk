# The steps that both workflows have for cells: expression, labels, and what follows from activity.
# The workflow sets ACTIVITY, its matrix of regulons and cells, SCORED_LABELS, their labels, and
# RESULTS, the files that are made before the report.

$(OUT)/rna.tsv: $(call uses,RNA SAMPLES.rna)
ifdef RNA
	mat-cat --type genes --to sparse $(RNA) $(SAVE)
else
	sample-sheet --column rna $(SAMPLES) | mat-cat --samples --type genes $(SAVE)
endif

$(OUT)/rna-cells.txt: $(OUT)/rna.tsv
	mat-cat --names columns $< $(SAVE)

$(OUT)/genes.txt: $(OUT)/rna.tsv
	mat-cat --names rows $< $(SAVE)

# Steps that come before activity take CELL_TYPES.
ifdef LABELS
CELL_TYPES := $(OUT)/labels.tsv
$(OUT)/labels.tsv: $(OUT)/rna-cells.txt $(call uses,LABELS LABEL_COLUMN)
	cell-labels --cells $< $(if $(LABEL_COLUMN),--label-column $(LABEL_COLUMN)) $(LABELS) $(SAVE)
else
CELL_TYPES := $(OUT)/rna-clusters.tsv
$(CELL_TYPES): $(OUT)/rna.tsv $(call uses,LABELS SEED)
	mat-norm --variable 2000 --standardise $< | cell-cluster --seed $(SEED) $(SAVE)

# With no regulons there are no clusters of activity.
$(OUT)/labels.tsv: $(OUT)/clusters.tsv $(CELL_TYPES)
	if grep -qv '^#' $<; then cat $<; else cat $(CELL_TYPES); fi $(SAVE)
endif

ifdef EMBEDDING
# Rows called features would be taken for counts, and their negative values warned of.
$(OUT)/embedding.tsv: $(OUT)/rna-cells.txt $(call uses,EMBEDDING)
	mat-cat --transpose $(EMBEDDING) | sed '1s/^#[a-z]*/#axis/' | mat-select --columns $< | \
		mat-cat --transpose | sed '1s/^#[a-z]*/#cell/' $(SAVE)
else
$(OUT)/embedding.tsv: $(ACTIVITY) $(call uses,EMBEDDING EMBED_OPTIONS SEED)
	cell-embed --seed $(SEED) $(EMBED_OPTIONS) $< $(SAVE)
endif
# What the user gave about the cells, to be read before any long step.
CELL_CHECKS := $(if $(LABELS),$(OUT)/labels.tsv) $(if $(EMBEDDING),$(OUT)/embedding.tsv)

$(OUT)/clusters.tsv: $(ACTIVITY) $(call uses,CLUSTER_OPTIONS SEED)
	cell-cluster --seed $(SEED) $(CLUSTER_OPTIONS) $< $(SAVE)

$(OUT)/rss.tsv: $(ACTIVITY) $(SCORED_LABELS)
	rss --labels $(SCORED_LABELS) $< $(SAVE)

$(OUT)/motifs.cb: $(call uses,MOTIFS)
	motif-cat --split $(MOTIFS) $(SAVE)

all: $(OUT)/report.html
$(OUT)/report.html: $(RESULTS) $(if $(MOTIFS),$(OUT)/motifs.cb)
	grn-report $(OUT) $(SAVE)
