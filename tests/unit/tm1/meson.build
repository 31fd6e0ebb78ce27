units = {'replies': tm1}
