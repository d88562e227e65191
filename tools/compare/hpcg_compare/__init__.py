"""Compares HPCG reports. A module imports only those that come before it here.

report, fields, words                    what a report says, and how it is shown
text_form, json_form                     a file's keys and values
reading                                  what they mean
comparison                               changes against the first report, and remarks
table, spreadsheet                       the terminal and CSV
drawing                                  matplotlib's figures as SVG
rating_plots, series_plots, node_plots   the plots
markup, summary, page                    HTML
command                                  options and exit status
"""
