# The settings that both workflows have, and their first steps: the RNA and what is known of its cells.

$(call text,OUT)
$(call setting,SEED,555,mat-cat --seed)
$(call setting,THREADS,,mat-cat --threads)
$(call number,SHARDS,1,1 9999)
$(call text,LAUNCHER)
# Each repeat has its own $(SEED). A step that all repeats share takes $(FIRST_SEED).
$(call number,RUNS,1,1 999)
$(call options,CONSENSUS_OPTIONS,grn-consensus)

$(call input,RNA,the matrix of RNA counts)
$(call sheet,SAMPLES,$(SAMPLE_FILES))
$(call alternatives,RNA SAMPLES.rna)
$(if $(RNA)$(SAMPLES.rna),,$(if $(SAMPLES),$(call refuse,SAMPLES= has no column called rna; add one or give RNA=)))
$(call choice,RNA_VALUES,auto counts log scaled,mat-cat --values)
$(call input,LABELS,a table of each cell's type)
$(call text,LABEL_COLUMN,cell-labels --label-column,labels)
$(call text,SAMPLE_COLUMN,cell-labels --label-column,samples)
$(call input,GENES,the genes as GTF or GFF3)
$(call options,GENE_OPTIONS,gene-bed)
$(call input,GENOME,the genome as FASTA,--genome)
$(call input,MOTIFS,a file or folder of motifs)
$(call input,MOTIF2TF,the table of each motif's TFs)
$(call options,AUCELL_OPTIONS,aucell)
include $(SHARE)/inputs.mk

# For the steps in which the names of two of the user's files meet.
$(call switch,IGNORE_CASE,0,--ignore-case)
$(call input,CHROM_ALIASES,a table of each chromosome's names,--chrom-aliases)
$(call setting,MIN_SHARED_CELLS,,cell-labels --min-shared-cells)

# For gene-bed: the genes under the names that the matrix has for them.
ANNOTATION = --spell-as $(OUT)/genes.txt $(WITH_IGNORE_CASE) $(GENE_OPTIONS) $(call need,GENES)

# A list as a set, on which to try a database.
AS_ONE_SET = awk -v OFS='\t' 'NR == 1 { print "$(hash)set", "member", "weight"; next } { print "all", $$0, 1 }'

# $(call enrich_all_motifs,GENES): cistrome, for the TFs among GENES, as if every motif were enriched.
enrich_all_motifs = awk -v OFS='\t' 'NR == 1 { print "$(hash)set", "motif", "member"; next } { print "all", $$0, "any" }' \
	$(OUT)/motifs.txt | cistrome --annotation $(call need,MOTIF2TF) --motifs $(OUT)/motifs.txt --expressed $1 \
	$(WITH_IGNORE_CASE)

# A raw matrix of droplets will do only where the ATAC decides which of them are cells.
ATAC_HAS_CELLS = $(if $(UNPAIRED),,$(FRAGMENTS)$(SAMPLES.fragments)$(CELLS)$(filter-out $(RNA),$(ATAC)))
AS_EXPRESSION = $(WITH_RNA_VALUES) $(if $(ATAC_HAS_CELLS),,--filtered)

$(call step,rna,rna.tsv):
ifdef SAMPLES.rna
	$(call sheet_from,RNA,rna,genes,mat-cat --samples --type genes $(AS_EXPRESSION))
else
	$(call matrix_from,RNA,genes,mat-cat --type genes --to sparse $(AS_EXPRESSION),SAMPLES)
endif

$(call step,rna-cells,rna-cells.txt):
	mat-cat --names columns $(OUT)/rna.tsv

$(call step,genes,genes.txt):
	mat-cat --names rows $(OUT)/rna.tsv

# CELL_SAMPLES is the table of each cell's sample, or empty if none is known.
CELL_SAMPLES := $(if $(SAMPLE_COLUMN)$(SAMPLES.rna),$(OUT)/samples.tsv)
ifdef SAMPLE_COLUMN
$(if $(LABELS),,$(call refuse,SAMPLE_COLUMN= needs LABELS=; it names a column of that table))
$(call step,samples,samples.tsv):
	cell-labels --cells $(OUT)/rna-cells.txt $(WITH_MIN_SHARED_CELLS) $(WITH_SAMPLE_COLUMN) $(LABELS)
else ifdef SAMPLES.rna
$(call step,samples,samples.tsv):
	cell-labels --samples-from-names $(OUT)/rna-cells.txt
endif

# ---- The cells that the network is inferred from: all of them, or MAX_CELLS ----

$(call setting,MAX_CELLS,50000,cell-sample --most)
SAMPLE := cell-sample $(WITH_MAX_CELLS) $(WITH_MIN_SHARED_CELLS) --seed $(FIRST_SEED)
EVENLY := $(if $(LABELS),--labels $(OUT)/labels.tsv) $(if $(CELL_SAMPLES),--samples $(CELL_SAMPLES))
SAMPLED_RNA := $(OUT)/sampled/rna.tsv

# Narrows a matrix to the cells of the workflow's EXPRESSION.
KEEP_SAMPLED = mat-cat --names columns $(EXPRESSION) | mat-select -q --columns - $(WITH_MIN_SHARED_CELLS)

$(call optional_step,sampled-rna-cells,sampled/rna-cells.txt):
	$(SAMPLE) $(if $(filter scenic-run,$(WORKFLOW)),--warn) $(EVENLY) $(OUT)/rna-cells.txt

$(call optional_step,sampled-rna,sampled/rna.tsv):
	mat-select -q --columns $(OUT)/sampled/rna-cells.txt $(OUT)/rna.tsv

# ---- Cell types, for the steps that come before activity ----

ifdef LABELS
CELL_TYPES := $(OUT)/labels.tsv
$(call step,labels,labels.tsv):
	cell-labels --cells $(OUT)/rna-cells.txt $(WITH_MIN_SHARED_CELLS) $(WITH_LABEL_COLUMN) $(LABELS)
else
CELL_TYPES := $(OUT)/rna-clusters.tsv
$(call long_step,sampled-rna-clusters,sampled/rna-clusters.tsv):
	mat-norm --variable 2000 --standardise $(SAMPLED_RNA) | cell-cluster --seed $(FIRST_SEED)

$(call step,rna-clusters,rna-clusters.tsv):
	mat-norm -q --variable 2000 $(OUT)/rna.tsv | \
		cell-transfer --labels $(OUT)/sampled/rna-clusters.tsv --seed $(FIRST_SEED)
endif

# For METHOD=evidence. Clusters may be the samples themselves, so only the user's labels count.
WITH_SAMPLES_IN_LABELS := $(if $(CELL_SAMPLES),--samples $(CELL_SAMPLES) $(if $(LABELS),--labels $(CELL_TYPES)))
# $(call by_method,PUBLISHED,EVIDENCE)
by_method = $(if $(filter evidence,$(METHOD)),$2,$1)
