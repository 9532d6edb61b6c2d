load ../support/helpers

@test "paths start from the sheet's folder, and feed mat-cat" {
    mkdir in
    tsv '#gene a' 'g 1' >'in/r 1'
    printf '%s\r\n' 'Sample,atac,RNA' 's1,none,"r 1"' >in/sheet.csv
    sample-sheet --column rna in/sheet.csv | diff - <(printf '#sample\trna\ns1\tin/r 1\n')
    sample-sheet --column rna in/sheet.csv | mat-cat --samples --to dense | diff - <(tsv '#gene a___s1' 'g 1')
    [[ $(sample-sheet --column fragments --optional in/sheet.csv) == $(tsv '#sample fragments') ]]
    refuses "'fragments' is missing" -- sample-sheet --column fragments in/sheet.csv
    refuses sheet.csv:2 in/none -- sample-sheet --column atac in/sheet.csv
    refuses_full_disk sample-sheet --column rna in/sheet.csv
}

@test "a sample's name is used once" {
    touch one
    refuses :3 twice -- sample-sheet --column rna <(tsv '#sample rna' 's one' 's one')
}
