package api

func (a *api) messages() {}
