units = {'course': report}
