function values = h5read(path, name)
    %H5READ A data set at the top of an HDF5 file.
    assert(name(1) == '/', 'The name of a data set starts with a slash.');
    values = load('-hdf5', path, name(2:end)).(name(2:end));
end
