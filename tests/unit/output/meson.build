units = {'spool': output}
