package dev.halocline;

/**
 * Memory that a program has allocated itself for one subdomain's part of a field, ghosts included. Cells are adjacent
 * in x.
 *
 * @param address that of the first stored cell, which is the lowest corner of the ghosts
 * @param strideY how many elements lie between a cell and the next in y; ignored on a grid without y
 * @param strideZ the same in z
 */
public record Strided(long address, long strideY, long strideZ) {}
