"""Every figure, by the name that its addresses and files have."""

from loanscope.figures import heat_map, loans, methods, scatter, trees

FIGURES = {
    figure.name: figure
    for subject in (scatter, trees, heat_map, loans, methods)
    for figure in subject.FIGURES
}
