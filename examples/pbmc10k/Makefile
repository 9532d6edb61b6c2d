# SCENIC+ on the 10x Genomics multiome of 10,000 blood cells that the SCENIC+ paper analyses.
#
#   make                 download several GB into data/ and analyse them into run/
#   make download        only download; a broken download goes on where it stopped
#   make GENOME=hg38.fa SETTINGS='LABELS=types.csv THREADS=8'
#
# THE DOWNLOAD IS UNTESTED: the tests never use the network. They run this file on small simulated
# files of the same names, so neither the addresses nor the result on the real data are checked.
#
# It needs curl, and grnutils on PATH. The paper has its own motif collection and cell types;
# here the motifs are JASPAR's, and without LABELS= clusters of the RNA stand in for the types.

DATA = data
OUT = run
# More settings of scenicplus-run.
SETTINGS =

# Point any of these at a copy of your own, and it is not downloaded.
RNA = $(DATA)/filtered_feature_bc_matrix
FRAGMENTS = $(DATA)/$(SAMPLE)_atac_fragments.tsv.gz
GENOME = $(DATA)/$(notdir $(GENOME_URL))
GENES = $(DATA)/$(notdir $(GENES_URL))
BLACKLIST = $(DATA)/$(notdir $(BLACKLIST_URL))
MOTIFS = $(DATA)/$(notdir $(MOTIFS_URL))
MOTIF2TF = $(DATA)/motif2tf.tbl

SAMPLE = pbmc_granulocyte_sorted_10k
SAMPLE_URL = https://cf.10xgenomics.com/samples/cell-arc/1.0.0/$(SAMPLE)
# The release of GENCODE that 10x's reference 2020-A is made from.
GENCODE_URL = https://ftp.ebi.ac.uk/pub/databases/gencode/Gencode_human/release_32
GENOME_URL = $(GENCODE_URL)/GRCh38.primary_assembly.genome.fa.gz
GENES_URL = $(GENCODE_URL)/gencode.v32.primary_assembly.annotation.gtf.gz
BLACKLIST_URL = https://github.com/Boyle-Lab/Blacklist/raw/master/lists/hg38-blacklist.v2.bed.gz
JASPAR_URL = https://jaspar.elixir.no/download/data/2024/CORE
MOTIFS_URL = $(JASPAR_URL)/JASPAR2024_CORE_vertebrates_non-redundant_pfms_jaspar.txt

ARCHIVE = $(SAMPLE)_filtered_feature_bc_matrix.tar.gz
URLS = $(SAMPLE_URL)/$(ARCHIVE) $(SAMPLE_URL)/$(SAMPLE)_atac_fragments.tsv.gz \
	$(GENOME_URL) $(GENES_URL) $(BLACKLIST_URL) $(MOTIFS_URL)
DOWNLOADS = $(addprefix $(DATA)/,$(notdir $(URLS)))
INPUTS = RNA FRAGMENTS GENOME GENES BLACKLIST MOTIFS

ifneq ($(words $(DATA)),1)
$(error DATA must be a path without spaces)
endif
SHELL = bash
.SHELLFLAGS = -eo pipefail -c
quoted = '$(subst ','\'',$($1))'

.PHONY: all download

all: download $(filter $(DATA)/motif2tf.tbl,$(MOTIF2TF))
	scenicplus-run \
		$(foreach name,OUT $(INPUTS) MOTIF2TF,$(name)=$(call quoted,$(name))) $(SETTINGS)

download: $(filter $(DOWNLOADS) $(DATA)/filtered_feature_bc_matrix,$(foreach name,$(INPUTS),$($(name))))

# A file gets its name once it has been read to its end. What arrived before a break is kept,
# unless the server cannot resume (curl's status 33 or 36); what arrived whole but damaged is not.
$(DOWNLOADS):
	mkdir -p $(@D)
	curl --fail --location --retry 3 --continue-at - --output $@.part '$(filter %/$(@F),$(URLS))' || \
		{ case $$? in 33 | 36) rm $@.part ;; esac; echo '$@: unfinished; run make again' >&2; false; }
	$(if $(filter %.gz,$@),gzip -t,motif-cat --to names) <$@.part >/dev/null || \
		{ rm $@.part; echo '$@: damaged; run make again' >&2; false; }
	mv $@.part $@

$(DATA)/filtered_feature_bc_matrix: | $(DATA)/$(ARCHIVE)
	rm -rf $@.part && mkdir $@.part
	tar -xzf $| -C $@.part
	mv $@.part/$(@F) $@ && rm -r $@.part

# Each motif goes to the TFs in its title. An unchanged table keeps its time, so nothing is redone.
$(DATA)/motif2tf.tbl: download
	mkdir -p $(@D)
	mat-cat -q --type genes --names rows $(call quoted,RNA) | \
		motif-cat --to motif2tf --genes - $(call quoted,MOTIFS) >$@.part
	if cmp -s $@.part $@; then rm $@.part; else mv $@.part $@; fi
