package dev.halocline;

/**
 * An object of the program's own for each subdomain.
 *
 * @param <T> its class
 */
public interface State<T> {
    /**
     * {@return a subdomain's object, which is made on the first call}
     *
     * @param subdomain the one that the callback was given
     */
    T of(Subdomain subdomain);
}
