
6
	x514cd80cPlaceholder*
dtype0*
shape:
6
	x3270a102Placeholder*
dtype0*
shape:
+
Mod_1Mod	x514cd80c	x3270a102*
T0"ª