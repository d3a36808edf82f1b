package dev.halocline.mesh;

/** Which ghost cells an exchange fills. */
public enum Stencil {
    /** Those across faces, edges and corners. */
    BOX,
    /** Those across faces only. */
    STAR
}
